"""Who is who and where, who may ask for what, and where each request goes."""
