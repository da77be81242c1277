"""Finds the dice in one frame and reads their faces. Also dice sets, and teaching them."""
