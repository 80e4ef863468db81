"""The filmstrip and the grid."""
