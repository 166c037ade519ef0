"""The files that `init` fills in: @name@ stands for the casebook, and @package@ for its module."""
