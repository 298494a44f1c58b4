"""Draw partial dependence, ICE and ALE."""
