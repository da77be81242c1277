"""The rules, free of input and output: state + roll → state + effects.

`rules` is the way in. Each game is one module here and one line in `catalogue`.
"""
