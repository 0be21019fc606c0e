#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pixelstep_fuzz::check_replay(bytes));
