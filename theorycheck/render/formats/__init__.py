"""A page as HTML, LaTeX, Markdown or terminal text."""
