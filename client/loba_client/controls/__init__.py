"""What keys and clicks mean on each screen. Nothing here draws."""
