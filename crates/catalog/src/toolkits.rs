//! What each CUDA release can build for, as its own ptxas reports it, and what it ships.

use std::sync::LazyLock;

use warplight_schema::Version;

const ROWS: &str = include_str!("../data/toolkits/cuda.tsv");
const CCCL_ROWS: &str = include_str!("../data/toolkits/cccl.tsv");
const VERSION_MACRO_ROWS: &str = include_str!("../data/toolkits/version-macros.tsv");

/// Which of `CUDA_VERSION` and `CUDART_VERSION` the toolkit's `header` may define, itself or through
/// the headers that it includes, in any release. It is `None` for a header that was not read.
pub fn version_macros(header: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
    let mut rows = VERSION_MACRO_ROWS.lines().skip(1);
    let macros = rows.find_map(|row| row.strip_prefix(header)?.strip_prefix('\t'))?;
    Some(macros.split(' ').filter(|&name| name != "none"))
}

/// One release of the CUDA toolkit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Toolkit {
    /// Its version, such as 12.4.
    pub release: Version,
    /// The newest PTX ISA that it accepts.
    pub ptx: Version,
    /// The version of CUB, Thrust and libcu++ that it ships, if that was read.
    pub cccl: Option<Version>,
    targets: &'static str,
}

impl Toolkit {
    /// Every release that the catalog covers, oldest first.
    pub fn all() -> impl Iterator<Item = Self> {
        static ALL: LazyLock<Vec<Toolkit>> = LazyLock::new(|| {
            let parse = |row| Toolkit::parse(row).expect("a test reads every row");
            ROWS.lines().skip(1).map(parse).collect()
        });
        ALL.iter().copied()
    }

    /// The toolkit of `release`, if the catalog covers it.
    pub fn of(release: Version) -> Option<Self> {
        Self::all().find(|toolkit| toolkit.release == release)
    }

    /// The GPUs that it makes code for, as `-arch` names them (`sm_90`, `sm_90a`), lowest first.
    pub fn targets(self) -> impl Iterator<Item = &'static str> {
        self.targets.split(' ')
    }

    /// The compute capabilities of those GPUs, each once: 90 for `sm_90` and `sm_90a`.
    pub fn capabilities(self) -> impl Iterator<Item = u16> {
        self.targets().filter_map(|target| target.strip_prefix("sm_")?.parse().ok())
    }

    fn parse(row: &'static str) -> Option<Self> {
        let mut cells = row.split('\t');
        let (name, ptx) = (cells.next()?, cells.next()?.parse().ok()?);
        let cccl = CCCL_ROWS.lines().find_map(|row| row.strip_prefix(name)?.strip_prefix('\t'));
        let (release, cccl) = (name.parse().ok()?, cccl.map(str::parse).transpose().ok()?);
        Some(Self { release, ptx, cccl, targets: cells.next()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_and_their_ptx_ascend() {
        let all: Vec<Toolkit> = Toolkit::all().collect();
        assert!(all.is_sorted_by(|a, b| a.release < b.release && a.ptx <= b.ptx));
        assert!(all.iter().all(|toolkit| toolkit.capabilities().is_sorted_by(|a, b| a < b)));
    }

    #[test]
    fn cuda_13_drops_everything_before_turing() {
        let toolkit = |major, minor| Toolkit::of(Version::new(major, minor)).unwrap();
        assert_eq!(toolkit(12, 9).capabilities().next(), Some(50));
        assert_eq!(toolkit(13, 0).capabilities().next(), Some(75));
        assert_eq!(toolkit(13, 0).ptx, Version::new(9, 0));
        assert!(toolkit(12, 0).targets().any(|target| target == "sm_90a"));
        assert_eq!(Toolkit::of(Version::new(12, 7)), None);
    }
}
