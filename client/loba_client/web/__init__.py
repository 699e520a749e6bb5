"""The browser client: a gateway that keeps a model for each page, and draws it as HTML."""
