"""The screens and the ways between them, as pure functions. It knows no game by name.

A screen is a function from the `KioskState` to a `Page`: plain data that says what is shown and
what each gesture does, so the hints on screen cannot disagree with the button.
"""
