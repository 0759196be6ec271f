//! The memory that Linux control groups leave to this process.
//!
//! A group's limit covers all the groups below it, so each ancestor's limit is held against that
//! ancestor's own use. Page cache is not counted as use, since the kernel gives it up.

use std::fs::read_to_string;
use std::path::Path;

/// Where one version of control groups keeps its figures.
struct Layout {
    controller: &'static str,
    limit_file: &'static str,
    use_key: &'static str,
}

const LAYOUTS: [Layout; 2] = [
    Layout { controller: "", limit_file: "memory.max", use_key: "anon" },
    Layout { controller: "memory", limit_file: "memory.limit_in_bytes", use_key: "total_rss" },
];

/// `None` if there is no limit.
pub(super) fn room() -> Option<u64> {
    room_under(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").ok()?)
}

/// Each line of `membership` is `id:controllers:path`.
fn room_under(root: &Path, membership: &str) -> Option<u64> {
    let room_in_hierarchy = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let is_used =
            |layout: &&Layout| controllers.split(',').any(|name| name == layout.controller);
        let layout = LAYOUTS.iter().find(is_used)?;
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| layout.room_in(&root.join(layout.controller).join(group))).min()
    };
    membership.lines().filter_map(room_in_hierarchy).min()
}

impl Layout {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let limit: u64 = read_to_string(group.join(self.limit_file)).ok()?.trim().parse().ok()?;
        let figures = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let used = |line: &str| line.strip_prefix(self.use_key)?.strip_prefix(' ')?.parse().ok();
        Some(limit.saturating_sub(figures.lines().find_map(used).unwrap_or(0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ancestors_limit_is_shared_with_siblings() {
        let root = tempfile::tempdir().unwrap();
        let group = |path: &str, limit_file: &str, limit: &str, figures: &str| {
            let folder = root.path().join(path);
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join(limit_file), limit).unwrap();
            std::fs::write(folder.join("memory.stat"), figures).unwrap();
        };
        group("pod", "memory.max", "1000\n", "anon_thp 5\nanon 900\nfile 50\n");
        group("pod/ours", "memory.max", "max\n", "anon 10\n");
        group("memory", "memory.limit_in_bytes", "700\n", "rss 1\ntotal_rss 200\n");
        assert_eq!(room_under(root.path(), "0::/pod/ours\n"), Some(100));
        assert_eq!(room_under(root.path(), "4:memory:/unmounted/here\n1:cpu:/pod\n"), Some(500));
        assert_eq!(room_under(root.path(), "0::/\n"), None);
    }
}
