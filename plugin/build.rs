fn main() {
    // Worker threads, thread-local destructors and fork handlers point into the library, so it must
    // stay mapped when a SYCL runtime closes it.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
