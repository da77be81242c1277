"""Where frames come from: a camera module, a webcam or a film. `opener` chooses."""
