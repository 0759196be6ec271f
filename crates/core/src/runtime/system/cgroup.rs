//! The memory that Linux control groups leave to this process.
//!
//! A group's limit covers all the groups below it, so each ancestor's limit is held against that
//! ancestor's own use. Page cache is not counted as use, since the kernel gives it up. Shared memory
//! and files in a tmpfs are, since it can't.

use std::fs::read_to_string;
use std::path::Path;

/// Version 1 writes a number above this where there is no limit.
const UNLIMITED: u64 = 1 << 62;

/// One of a group's limits.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// Beyond it a process is killed.
    Hard,
    /// Beyond it a process is slowed to a crawl.
    Throttling,
}

/// Where one version of control groups keeps its figures.
struct Layout {
    controller: &'static str,
    hard_limit_file: &'static str,
    throttling_limit_file: Option<&'static str>,
    use_keys: [&'static str; 2],
}

const LAYOUTS: [Layout; 2] = [
    Layout {
        controller: "",
        hard_limit_file: "memory.max",
        throttling_limit_file: Some("memory.high"),
        use_keys: ["anon", "shmem"],
    },
    Layout {
        controller: "memory",
        hard_limit_file: "memory.limit_in_bytes",
        throttling_limit_file: None,
        use_keys: ["total_rss", "total_shmem"],
    },
];

/// `None` if there is no such limit.
pub(super) fn room(limit: Limit) -> Option<u64> {
    room_under(Path::new("/sys/fs/cgroup"), &read_to_string("/proc/self/cgroup").ok()?, limit)
}

/// Each line of `membership` is `id:controllers:path`.
fn room_under(root: &Path, membership: &str, limit: Limit) -> Option<u64> {
    let room_in_hierarchy = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let is_used =
            |layout: &&Layout| controllers.split(',').any(|name| name == layout.controller);
        let layout = LAYOUTS.iter().find(is_used)?;
        let hierarchy = root.join(layout.controller);
        let groups = Path::new(path.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| layout.room_in(&hierarchy.join(group), limit)).min()
    };
    membership.lines().filter_map(room_in_hierarchy).min()
}

impl Layout {
    fn room_in(&self, group: &Path, limit: Limit) -> Option<u64> {
        let file = match limit {
            Limit::Hard => self.hard_limit_file,
            Limit::Throttling => self.throttling_limit_file?,
        };
        let allowed: u64 = read_to_string(group.join(file)).ok()?.trim().parse().ok()?;
        // The kernel is slow to add up the figures, and no use can matter against such a limit.
        (allowed < UNLIMITED).then_some(())?;
        let figures = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let used = |line: &str| {
            let (key, bytes) = line.split_once(' ')?;
            self.use_keys.contains(&key).then(|| bytes.parse::<u64>().ok())?
        };
        Some(allowed.saturating_sub(figures.lines().filter_map(used).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_group(folder: &Path, limit_file: &str, limit: &str, figures: &str) {
        std::fs::create_dir_all(folder).unwrap();
        std::fs::write(folder.join(limit_file), limit).unwrap();
        std::fs::write(folder.join("memory.stat"), figures).unwrap();
    }

    #[test]
    fn an_ancestors_limit_is_shared_with_siblings() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        make_group(&root.join("pod"), "memory.max", "1000\n", "anon_thp 5\nanon 900\nfile 50\n");
        make_group(&root.join("pod/ours"), "memory.max", "max\n", "anon 10\n");
        make_group(
            &root.join("memory"),
            "memory.limit_in_bytes",
            "700\n",
            "rss 1\ntotal_rss 200\n",
        );
        let room = |membership| room_under(root, membership, Limit::Hard);
        assert_eq!(room("0::/pod/ours\n"), Some(100));
        assert_eq!(room("4:memory:/unmounted/here\n1:cpu:/pod\n"), Some(500));
        assert_eq!(room("0::/\n"), None);
    }

    #[test]
    fn shared_memory_counts_against_both_limits() {
        let folder = tempfile::tempdir().unwrap();
        let (root, figures) = (folder.path(), "anon 100\nfile 350\nshmem 300\nshmem_thp 7\n");
        make_group(&root.join("pod"), "memory.max", "1000\n", figures);
        make_group(&root.join("pod"), "memory.high", "450\n", figures);
        assert_eq!(room_under(root, "0::/pod\n", Limit::Hard), Some(600));
        assert_eq!(room_under(root, "0::/pod\n", Limit::Throttling), Some(50));

        let figures = "shmem 1\ntotal_rss 200\ntotal_shmem 400\n";
        make_group(&root.join("memory"), "memory.limit_in_bytes", "700\n", figures);
        assert_eq!(room_under(root, "4:memory:/\n", Limit::Hard), Some(100));
    }
}
