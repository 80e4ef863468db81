"""The window: thin Qt widgets over `app.state`."""
