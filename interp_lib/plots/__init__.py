"""Draw results. The only package that imports matplotlib and plotly."""
