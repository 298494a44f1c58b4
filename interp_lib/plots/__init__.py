"""Draw plain records, knowing no method. The only package that imports matplotlib and plotly."""
