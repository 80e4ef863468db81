"""How much light."""
