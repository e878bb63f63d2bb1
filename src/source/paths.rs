//! Root-relative paths, with `/` between folders. The root itself is the empty path.

pub fn folder_of(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn name_of(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |slash| slash + 1)..]
}

fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The path without its last extension.
pub fn without_extension(path: &str) -> &str {
    let name = name_of(path);
    &path[..path.len() - name.len() + name.rfind('.').filter(|&dot| dot > 0).unwrap_or(name.len())]
}

pub fn stem_of(path: &str) -> &str {
    name_of(without_extension(path))
}

/// The last extension, in lower case.
pub fn extension_of(path: &str) -> String {
    path[without_extension(path).len()..].trim_start_matches('.').to_ascii_lowercase()
}

/// The folders that hold the path, from the nearest to the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// Whether the path is the folder or lies in it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Follows a relative path from a folder. `None` if it leads out of the root.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut path = String::with_capacity(folder.len() + relative.len() + 1);
    path.push_str(folder);
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." if path.is_empty() => return None,
            ".." => path.truncate(folder_of(&path).len()),
            _ => path.extend([if path.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(path)
}

/// How many leading folders two paths share.
pub fn nearness(left: &str, right: &str) -> usize {
    let [left, right] = [left, right].map(|path| path.bytes().chain(*b"/"));
    left.zip(right).take_while(|(left, right)| left == right).filter(|&(byte, _)| byte == b'/').count()
}
