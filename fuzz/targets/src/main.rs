//! `cavil-fuzz-seeds TARGET FOLDER` fills `FOLDER/corpus`, and writes `FOLDER/dictionary`.

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, folder] = &arguments[..] else { return Err("expected TARGET FOLDER".into()) };
    let target = cavil_fuzz_targets::Target::named(name).ok_or("there is no such target")?;
    let folder = std::path::absolute(folder)?;
    std::fs::create_dir_all(folder.join("corpus"))?;
    for (at, seed) in target.seeds().enumerate() {
        std::fs::write(folder.join(format!("corpus/seed-{at}")), seed)?;
    }
    let escaped = |word: &str| word.bytes().map(|it| format!("\\x{it:02x}")).collect::<String>();
    let lines = target.dictionary().into_iter().map(|word| format!("\"{}\"\n", escaped(&word)));
    Ok(std::fs::write(folder.join("dictionary"), lines.collect::<String>())?)
}

#[cfg(not(unix))]
fn main() {
    eprintln!("Fuzzing needs Linux.");
}
