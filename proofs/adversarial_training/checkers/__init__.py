"""The numeric checkers. All of them drive `theorycheck.dynamics`."""
