#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| taintlint::fuzzing::quantity(text));
