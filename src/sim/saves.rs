//! What `save` keeps, as a file.
