// expect: prompt
pub const ARCHIVIST: &str = r#"You are an archivist. Cite the "box" that each paper is in."#;
