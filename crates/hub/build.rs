fn main() {
    // Or a new file of the web app would be left out of the binary.
    println!("cargo::rerun-if-changed=../../web/dist");
}
