#![no_main]

cavil_fuzz::shim!();
