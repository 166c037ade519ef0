"""Formulas as mathematics: one layout of a term, written out as MathML, LaTeX or Unicode."""
