"""Learning a style from the user's originals and finished exports. `learn.learn_style` is the way in."""
