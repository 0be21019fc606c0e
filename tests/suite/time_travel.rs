//! time_travel
