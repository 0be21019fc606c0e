//! Arrays and maps in fields, variables and constants.
