//! How much memory the process may use.

use std::fs;
use std::path::Path;

/// The bytes that this process could still take: the least of the available memory and swap,
/// the room in its control groups, and the room under its `ulimit -v` and `ulimit -d`.
///
/// Only Linux tells these. Elsewhere it is `u64::MAX`, and only a failed allocation sets a limit.
pub fn available_memory() -> u64 {
    least_room(|path| fs::read_to_string(path).unwrap_or_default())
}

fn least_room(read: impl Fn(&Path) -> String) -> u64 {
    let [meminfo, limits, status, groups] =
        ["/proc/meminfo", "/proc/self/limits", "/proc/self/status", "/proc/self/cgroup"]
            .map(|path| read(Path::new(path)));
    let kilobytes = |text, key| number_after(text, key).map(|size| size.saturating_mul(1024));
    let under_limit = |limit, used| {
        Some(number_after(&limits, limit)?.saturating_sub(kilobytes(&status, used).unwrap_or(0)))
    };
    let swap = kilobytes(&meminfo, "SwapFree:").unwrap_or(0);
    let rooms = [
        kilobytes(&meminfo, "MemAvailable:").map(|free| free.saturating_add(swap)),
        under_limit("Max address space", "VmSize:"),
        under_limit("Max data size", "VmData:"),
    ];
    let groups = groups.lines().map(|line| room_in_group(line, &read));
    rooms.into_iter().chain(groups).flatten().min().unwrap_or(u64::MAX)
}

/// The room under one line of `/proc/self/cgroup`. A group is bound by each of its ancestors too.
fn room_in_group(line: &str, read: impl Fn(&Path) -> String) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    // A group's usage counts the page cache, which gives way; its anonymous memory does not.
    let (root, limit, held) = match controllers {
        "" => ("/sys/fs/cgroup", "memory.max", "anon "),
        "memory" => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "),
        _ => return None,
    };
    let room = |group: &Path| {
        let folder = Path::new(root).join(group);
        let limit = number_after(&read(&folder.join(limit)), "")?;
        let held = number_after(&read(&folder.join("memory.stat")), held).unwrap_or(0);
        Some(limit.saturating_sub(held))
    };
    Path::new(group).ancestors().filter_map(room).min()
}

fn number_after(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(files: &[(&str, &str)]) -> u64 {
        least_room(|path| {
            let file = files.iter().find(|(name, _)| Path::new(name) == path);
            file.map_or(String::new(), |(_, text)| text.to_string())
        })
    }

    #[test]
    fn the_tightest_limit_wins() {
        let mut files = vec![];
        assert_eq!(room(&files), u64::MAX);
        files.push(("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 800 kB\nSwapFree: 200 kB"));
        assert_eq!(room(&files), 1_024_000);
        files.push(("/proc/self/status", "VmSize:\t100 kB\nVmData:\t10 kB"));
        files.push((
            "/proc/self/limits",
            "Max data size  unlimited  unlimited  bytes\nMax address space  602400  unlimited  bytes",
        ));
        assert_eq!(room(&files), 500_000);
        files.push(("/proc/self/cgroup", "0::/jobs/one"));
        files.push(("/sys/fs/cgroup/jobs/one/memory.max", "max"));
        files.push(("/sys/fs/cgroup/jobs/memory.max", "400000"));
        files.push(("/sys/fs/cgroup/jobs/memory.stat", "anon 100000\nfile 290000"));
        assert_eq!(room(&files), 300_000);
    }
}
