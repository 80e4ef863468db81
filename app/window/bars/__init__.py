"""The menus, and the bars around the photo."""
