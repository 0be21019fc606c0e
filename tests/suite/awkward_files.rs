//! awkward_files
