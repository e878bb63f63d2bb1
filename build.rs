fn main() {
    // `include_dir!` does not tell Cargo when a file under `rules/` is added or changed.
    println!("cargo:rerun-if-changed=rules");
}
