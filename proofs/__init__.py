"""The bundled casebooks."""
