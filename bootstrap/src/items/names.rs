//! What a name means in a module, and who may see it.

use super::{Alias, Data, Definition, Module, Trait, program};
use crate::diagnostic::{Code, Result};
use crate::support::{Id, Lazy};
use crate::syntax::ast::{Name, Word};
use crate::types::{Ty, primitive};

#[derive(Clone, Copy)]
pub enum Meaning {
    Module(Id<Module>),
    Data(Id<Data>),
    Variant(Id<Data>, usize),
    Alias(Id<Alias>),
    Trait(Id<Trait>),
    Definition(Id<Definition>),
    Type(Ty),
}

pub struct Binding {
    name: Word,
    public: bool,
    /// The module that holds this name.
    module: Id<Module>,
    start: Meaning,
    /// For an import, the words that follow the file which `start` is.
    imported: Option<Vec<Word>>,
    meaning: Lazy<Meaning>,
}

impl Id<Binding> {
    pub fn meaning(self) -> Result<Meaning> {
        let cycle = (Code::ImportCycle, self.name.at, self.name.text);
        let mut words = self.imported.iter().flatten().peekable();
        let follow = || {
            // A path that starts in the importing module sees the prelude too.
            let is_own = matches!(self.start, Meaning::Module(start) if start == self.module);
            let first = words.next_if(|_| is_own).map(|&word| self.module.lookup(word));
            words.try_fold(first.unwrap_or(Ok(self.start))?, |outer, &word| {
                outer.member(word, self.module)
            })
        };
        self.meaning.force(cycle, follow).copied()
    }
}

impl Meaning {
    /// An item of a module or a variant of a union, as seen from `viewer`.
    pub fn member(self, word: Word, viewer: Id<Module>) -> Result<Meaning> {
        let Word { text, at } = word;
        match self {
            Meaning::Module(module) => {
                let Some(binding) = module.binding(text) else {
                    bail!(UnknownName, at, "the module `{}` has no `{text}`", module.name);
                };
                let shared = binding.imported.is_none() && viewer.sees(module, false);
                let visible = binding.public || shared || module == viewer;
                ensure!(visible, PrivateItem, at, "`{text}` is private in `{}`", module.name);
                binding.meaning()
            }
            Meaning::Data(data) if data.is_union => match data.variant_index(text) {
                Some(index) => Ok(Meaning::Variant(data, index)),
                None => bail!(UnknownName, at, "`{}` has no variant `{text}`", data.name()),
            },
            _ => bail!(WrongKindOfName, at, "only a module or a union can come before `{text}`"),
        }
    }
}

impl Id<Module> {
    pub(super) fn bind(
        self,
        name: Word,
        public: bool,
        start: Meaning,
        imported: Option<Vec<Word>>,
    ) -> Result<Id<Binding>> {
        let meaning = Lazy::default();
        let binding = Id::new(Binding { name, public, module: self, start, imported, meaning });
        if let Some(other) = self.names.borrow_mut().insert(name.text, binding) {
            let later = if other.name.at.offset > name.at.offset { other.name } else { name };
            bail!(DuplicateDefinition, later.at, "`{}` is defined twice", name.text);
        }
        Ok(binding)
    }

    fn binding(self, name: Name) -> Option<Id<Binding>> {
        self.names.borrow().get(name).copied()
    }

    pub fn own_meaning(self, name: Name) -> Result<Option<Meaning>> {
        self.binding(name).map(Id::meaning).transpose()
    }

    /// Looks in the module, then in the prelude, then among the built-in types.
    pub fn lookup(self, Word { text, at }: Word) -> Result<Meaning> {
        let prelude = || program().prelude.get()?.binding(text).filter(|binding| binding.public);
        if let Some(binding) = self.binding(text).or_else(prelude) {
            return binding.meaning();
        }
        match (primitive(text), program().lang.get()) {
            (Some(ty), _) => Ok(Meaning::Type(ty)),
            (_, Some(&lang)) if text == "#lang" => Ok(Meaning::Module(lang)),
            _ => bail!(UnknownName, at, "`{text}` is not defined"),
        }
    }

    /// Whether this module may use something that is declared in `owner`.
    pub fn sees(self, owner: Id<Module>, public: bool) -> bool {
        public || self == owner || (!owner.is_unsafe && self.folder == owner.folder)
    }
}
