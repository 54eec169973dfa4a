//! Following `#include`s between files, whatever guards them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::project::Project;
use super::search::{Files, Header};
use crate::code::{Code, is_source};
use crate::configuration::SearchPath;
use crate::outline::{Condition, Guard, Hidden, Include, Item};
use crate::pieces::pieces;

/// The most steps that are taken from a header towards the sources that include it.
const MAX_STEPS: usize = 1024;
const MAX_CHAIN_LEN: usize = 64;

/// One `#include`.
#[derive(Clone)]
pub struct Inclusion {
    pub(crate) includer: Arc<Header>,
    /// Its index among the entries of the includer's outline.
    pub(crate) entry: usize,
}

impl Inclusion {
    /// Whether it is under `#if 0`. Such a header may well be included in another way, as by a macro.
    fn is_commented_out(&self) -> bool {
        let (code, entries) = (&self.includer.code, &self.includer.code.outline().entries);
        entries[self.entry].arm.is_some_and(|arm| match &entries[arm as usize].item {
            Item::If { condition: Condition::Expression(span), .. } => {
                let mut words = pieces(code.text(), span.clone()).map(|it| &code.text()[it]);
                matches!((words.next(), words.next()), (Some(b"0" | b"false"), None))
            }
            _ => false,
        })
    }

    /// Whether it is under no `#if` but its file's include guard.
    fn is_unguarded(&self) -> bool {
        let outline = self.includer.code.outline();
        match outline.entries[self.entry].arm {
            Some(0) => matches!(outline.guard(), Guard::Macro(_)),
            arm => arm.is_none(),
        }
    }
}

impl Files {
    pub fn all_of<'f>(&'f self, project: &'f Project) -> impl Iterator<Item = Arc<Header>> {
        let files = project.code(&|path| self.text(path).unwrap_or_default());
        files.filter_map(|path| self.read(path.clone())).filter(|header| !header.is_vendors)
    }

    /// The project's own files that may have `word`.
    pub fn mentioning<'f>(
        &'f self,
        project: &'f Project,
        word: &[u8],
    ) -> impl Iterator<Item = Arc<Header>> + use<'f> {
        let files = project.mentioning(word, &|path| self.text(path).unwrap_or_default());
        files.filter_map(|path| self.read(path.clone())).filter(|header| !header.is_vendors)
    }

    /// Every `#include` of the file at `path`, those in sources first.
    pub fn inclusions_of<'f>(
        &'f self,
        project: &'f Project,
        path: PathBuf,
        include: &'f SearchPath,
    ) -> impl Iterator<Item = Inclusion> + 'f {
        let name = path.file_name().unwrap_or_default();
        let includers = project.includers_of(name, &|path| self.text(path).unwrap_or_default());
        includers.filter_map(|path| self.read(path.clone())).flat_map(move |includer| {
            let directory = self.directory_of_header(&includer);
            let is_of_path = |&(_, wanted): &(usize, &Include)| {
                Path::new(&*wanted.name).file_name() == path.file_name()
                    && match self.find(directory, wanted, include) {
                        Some(found) => found.code.path() == path,
                        None => !wanted.is_standard() && path.ends_with(&*wanted.name),
                    }
            };
            let entries = includer.code.outline().includes().filter(is_of_path);
            let all = entries.map(|(entry, _)| Inclusion { includer: includer.clone(), entry });
            Vec::from_iter(all.filter(|inclusion| !inclusion.is_commented_out()))
        })
    }

    /// The chains that no `#if` guards come first, since they say the most.
    pub fn visit_chains(
        &self,
        path: &Path,
        include: &SearchPath,
        mut visit: impl FnMut(&[Inclusion]) -> bool,
    ) -> bool {
        let key = |link: &Inclusion| (Arc::as_ptr(&link.includer), link.entry);
        let (mut entered, mut visited, mut goes_on) = (FxHashSet::default(), Vec::new(), true);
        let is_plain = |link: &Inclusion| link.is_unguarded() && entered.insert(key(link).0);
        self.visit_chains_of(is_plain, path, include, |chain| {
            visited.push(Vec::from_iter(chain.iter().map(key)));
            goes_on = visit(chain);
            goes_on
        });
        let visit_rest = |chain: &[Inclusion]| {
            visited.contains(&chain.iter().map(key).collect()) || visit(chain)
        };
        goes_on && self.visit_chains_of(|_| true, path, include, visit_rest)
    }

    /// Visits the chains whose links are all `wanted`.
    fn visit_chains_of(
        &self,
        mut wanted: impl FnMut(&Inclusion) -> bool,
        path: &Path,
        include: &SearchPath,
        mut visit: impl FnMut(&[Inclusion]) -> bool,
    ) -> bool {
        let project = self.project_of(path);
        let inclusions_of = |path: &Path| self.inclusions_of(&project, path.into(), include);
        let mut chain: Vec<Inclusion> = Vec::new();
        // For the header and each link of the chain: its other includers, and whether it had any.
        let mut pending = vec![(inclusions_of(path), false)];
        for _ in 0..MAX_STEPS {
            let Some((others, is_included)) = pending.last_mut() else { return true };
            let is_new = |link: &Inclusion| {
                link.includer.code.path() != path
                    && !chain.iter().any(|inner| Arc::ptr_eq(&inner.includer, &link.includer))
            };
            let is_top = chain.len() == MAX_CHAIN_LEN
                || chain.first().is_some_and(|link| is_source(link.includer.code.path()));
            if let Some(link) = (!is_top).then(|| others.find(is_new)).flatten() {
                *is_included = true;
                if wanted(&link) {
                    pending.push((inclusions_of(link.includer.code.path()), false));
                    chain.insert(0, link);
                }
                continue;
            }
            if !*is_included && !chain.is_empty() && !visit(&chain) {
                return false;
            }
            pending.pop();
            chain.drain(..chain.len().min(1));
        }
        false
    }

    /// What `code` hides, with all the headers that it may include.
    pub fn hidden_from(&self, code: &Code, include: &SearchPath) -> Hidden {
        let directory = self.directory_of(code.path());
        let included = code
            .outline()
            .includes()
            .filter_map(|(_, wanted)| self.find(&directory, wanted, include));
        included.fold(code.outline().hides, |all, header| all.or(self.hidden_in(header, include)))
    }

    fn hidden_in(&self, header: Arc<Header>, include: &SearchPath) -> Hidden {
        let known = |header: &Header| {
            header.hides.get().filter(|(digest, _)| *digest == include.digest).map(|it| it.1)
        };
        if let Some(hidden) = known(&header) {
            return hidden;
        }
        // Each header that has no answer yet, with what it hides and those that include it.
        let mut places = FxHashMap::from_iter([(Arc::as_ptr(&header), 0)]);
        let mut found = vec![(header, Hidden::default(), Vec::new())];
        let mut next = 0;
        while let Some(header) = found.get(next).map(|(header, ..)| Arc::clone(header)) {
            let (outline, directory) = (header.code.outline(), self.directory_of_header(&header));
            let mut hides = if header.is_vendors { Hidden::default() } else { outline.hides };
            let included = outline.includes().filter(|_| !header.is_vendors);
            for included in included.filter_map(|(_, wanted)| self.find(directory, wanted, include))
            {
                if let Some(hidden) = known(&included) {
                    hides = hides.or(hidden);
                    continue;
                }
                let place = *places.entry(Arc::as_ptr(&included)).or_insert(found.len());
                if place == found.len() {
                    found.push((included, Hidden::default(), Vec::new()));
                }
                found[place].2.push(next);
            }
            found[next].1 = hides;
            next += 1;
        }
        let mut changed: Vec<usize> =
            (0..found.len()).filter(|&at| found[at].1 != Hidden::default()).collect();
        while let Some(at) = changed.pop() {
            for includer in found[at].2.clone() {
                let more = found[includer].1.or(found[at].1);
                changed.extend(
                    (std::mem::replace(&mut found[includer].1, more) != more).then_some(includer),
                );
            }
        }
        found
            .iter()
            .for_each(|(header, hidden, _)| _ = header.hides.set((include.digest, *hidden)));
        found[0].1
    }
}
