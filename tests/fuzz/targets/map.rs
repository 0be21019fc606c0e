#![no_main]

#[path = "../map_properties.rs"]
mod map_properties;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    map_properties::check_map(bytes);
});
