"""Scoring the shipped networks on a folder of pairs."""
