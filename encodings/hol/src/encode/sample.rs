//! Samples: the values of a datatype or function type that the solver picks for a scope.
//!
//! A sample has at most as many values as atoms. With each value it holds the values inside it.

use cavil_logic::{Flavour, Type};
use cavil_relational::{Expr, Formula, IntExpr, TupleSet, Variable};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::carrier::{Carrier, Constructed, Content};
use super::terms::Env;
use super::{Atom, Encoded, Encoder, Val, meets, union};

impl Encoder<'_> {
    pub(super) fn sampled_data(
        &mut self,
        ty: &Type,
        carrier: &Carrier,
    ) -> Encoded<Vec<Constructed>> {
        let (mut all, mut built) = (Vec::new(), Expr::none(1));
        let own = TupleSet::range(carrier.exact.clone());
        for &constructor in self.theory.constructors(ty) {
            let name = &self.theory[constructor].name;
            let atoms = Expr::clone(&self.relation(name, own.clone()));
            let mut fields = Vec::new();
            for field in self.theory.fields(constructor, ty) {
                let target = self.carrier(&field)?;
                // Numbering the parts before the whole rules out cycles.
                let upper = if field == *ty && !self.theory.is_codata(ty) {
                    let start = carrier.exact.start;
                    self.budget.spend(carrier.exact.len().pow(2) as u64)?;
                    self.budget.reserve(carrier.exact.len().pow(2) as u64 * 16)?;
                    carrier
                        .exact
                        .clone()
                        .flat_map(|whole| (start..whole).map(move |part| [whole, part]))
                        .collect()
                } else {
                    own.product(&TupleSet::range(target.exact.clone()))
                };
                let (selector, x) = (self.relation(name, upper), Variable::new("x"));
                let row = x.join(&selector);
                self.constraints.extend([
                    Formula::forall([x.one_of(&carrier.exact_set)], &row.lone()),
                    Formula::forall([x.one_of(&atoms)], &row.some()),
                    selector.is_in(&atoms.product(&target.used)),
                ]);
                fields.push((Expr::clone(&selector), field));
            }
            if let Some(&most) = self.plan.settings.constructor_limits.get(name) {
                self.constraints.push(atoms.count().at_most(&IntExpr::constant(most as i128)));
            }
            self.constraints.push(atoms.intersection(&built).no());
            built = built.union(&atoms);
            all.push(Constructed { constructor, atoms, fields });
        }
        self.constraints.push(built.equals(&carrier.used));
        Ok(all)
    }

    /// Makes the atoms in use stand for values that exist and differ.
    pub(super) fn constrain_sample(&mut self, ty: &Type) -> Encoded<()> {
        let (carrier, content) = (self.carrier(ty)?, self.content(ty)?);
        self.constraints.push(carrier.successor().join(&carrier.used).is_in(&carrier.used));
        if let Content::Data(constructed) = &*content
            && self.theory.is_restricted(ty)
        {
            self.constrain_restricted(ty, &carrier, &constructed[0].fields[0])?;
        }
        let family = self.family(ty);
        self.budget.check()?;
        let is_numbered = self.numberings.entry(ty.clone()).or_default().is_some();
        if family.len() == 1 && !self.theory.is_codata(ty) && !is_numbered {
            if self.can_always_be_filled(ty, &content) {
                self.constraints.push(carrier.used.equals(&carrier.exact_set));
            }
            if self.order_sample(ty)? {
                return Ok(());
            }
        }
        for member in &family {
            self.content(member)?;
        }
        if self.carriers.keys().find(|it| family.contains(it)) == Some(ty) {
            self.forbid_cycles(&family);
            self.keep_apart(&family)?;
        }
        Ok(())
    }

    /// Whether any sample can be padded to its full size, so that the smaller ones need no search.
    fn can_always_be_filled(&self, ty: &Type, content: &Content) -> bool {
        let Content::Data(all) = content else { return false };
        let is_static = |field: &Type| {
            !self.carriers[field].is_sampled && !self.carriers[field].exact.is_empty()
        };
        let can_build = |recursive: bool| {
            all.iter().any(|it| {
                it.fields.iter().any(|(_, field)| field == ty) == recursive
                    && it.fields.iter().all(|(_, field)| field == ty || is_static(field))
            })
        };
        self.plan.settings.constructor_limits.is_empty() && can_build(false) && can_build(true)
    }

    /// The types that are recursive together with this one, and it.
    pub(super) fn family(&self, ty: &Type) -> Vec<Type> {
        let mut holders = FxHashMap::<Type, Vec<Type>>::default();
        for outer in self.plan.reachable([ty.clone()]) {
            self.theory
                .components(&outer)
                .into_iter()
                .for_each(|it| holders.entry(it).or_default().push(outer.clone()));
        }
        let (mut family, mut next) = (IndexSet::from([ty.clone()]), 0);
        while let Some(member) = family.get_index(next) {
            family.extend(holders.remove(member).unwrap_or_default());
            next += 1;
        }
        let mut family = Vec::from_iter(family);
        if family.len() > 1 {
            family.sort_by_cached_key(|it| self.theory.show_type(it));
        }
        family
    }

    fn constrain_restricted(
        &mut self,
        ty: &Type,
        carrier: &Carrier,
        (selector, base): &(Expr, Type),
    ) -> Encoded<()> {
        let [x, y] = ["x", "y"].map(Variable::new);
        let [a, b] = [&x, &y].map(|it| self.load(Atom::computed(it.join(selector)), base));
        let holds = |this: &mut Self, condition: &cavil_logic::Term, arguments: &[Val]| {
            let function = this.value(condition, &Env::default(), None)?;
            Encoded::Ok(this.apply(&function, condition.ty(), arguments, None)?.truth())
        };
        let (each, other) = (
            x.one_of(&carrier.used),
            y.one_of(&x.join(&carrier.order()).intersection(&carrier.used)),
        );
        if let Some(members) = self.theory.subset_members(ty) {
            let is_member = holds(self, &members, std::slice::from_ref(&a))?;
            self.constraints.push(Formula::forall([each], &is_member.yes));
        } else if let Some(same) = self.theory.quotient_relation(ty) {
            let (proper, related) =
                (holds(self, &same, &[a.clone(), a.clone()])?, holds(self, &same, &[a, b])?);
            self.constraints.push(Formula::forall(
                [each],
                &proper.yes.and(&Formula::forall([other], &related.no)),
            ));
        }
        Ok(())
    }

    /// A cycle is the recursion of the latest declaration on it, which must not be a datatype.
    fn forbid_cycles(&mut self, family: &[Type]) {
        let theory = self.theory;
        let group = |ty: &Type| theory.declaration(ty).map(|it| it.first_of_group);
        let data = family.iter().filter(|ty| {
            theory.declaration(ty).is_some_and(|it| !matches!(it.flavour, Flavour::Codata))
        });
        let mut groups: Vec<_> = data.map(group).collect();
        groups.sort();
        groups.dedup();
        for latest in groups {
            let members: Vec<&Type> = family.iter().filter(|ty| group(ty) <= latest).collect();
            let mut edges = Vec::new();
            for &ty in &members {
                match &*self.contents[ty] {
                    Content::Data(all) => {
                        let fields = all.iter().flat_map(|it| &it.fields);
                        edges.extend(
                            fields.filter(|it| members.contains(&&it.1)).map(|it| it.0.clone()),
                        );
                    }
                    Content::Function(graph) => {
                        edges.push(graph.relation.project(&[0, graph.relation.arity() - 1]))
                    }
                    Content::Binary(_) => {}
                }
            }
            let own = members
                .iter()
                .filter(|ty| group(ty) == latest)
                .map(|ty| self.carriers[*ty].exact_set.clone());
            let (x, reach) = (Variable::new("x"), union(2, edges).closure());
            if members.len() > 1 {
                self.constraints.push(Formula::forall(
                    [x.one_of(&union(1, own))],
                    &x.is_in(&x.join(&reach)).not(),
                ));
            }
        }
    }

    /// Two atoms must differ somewhere. Among finite trees it is enough that their fields are
    /// different atoms; with cycles the difference must show within as many steps as there are atoms.
    fn keep_apart(&mut self, family: &[Type]) -> Encoded<()> {
        let is_cyclic = family.iter().any(|ty| self.theory.is_codata(ty));
        let mut apart: FxHashMap<Type, Expr> = FxHashMap::default();
        let mut rounds = 1;
        if is_cyclic {
            apart.extend(family.iter().map(|ty| (ty.clone(), Expr::none(2))));
            rounds = family.iter().map(|ty| self.carriers[ty].exact.len()).sum();
        }
        let [x, y] = ["x", "y"].map(Variable::new);
        for _ in 0..rounds {
            let mut next = FxHashMap::default();
            for ty in family {
                let carrier = self.carrier(ty)?;
                let pairs = [x.one_of(&carrier.exact_set), y.one_of(&x.join(&carrier.order()))];
                let ordered = Expr::comprehension(pairs, &self.differ(ty, [&x, &y], &apart)?);
                next.insert(ty.clone(), ordered.union(&ordered.transpose()));
            }
            apart = next;
        }
        for ty in family {
            let carrier = self.carrier(ty)?;
            let pairs = carrier.used.product(&carrier.used).intersection(&carrier.order());
            self.constraints.push(pairs.is_in(&apart[ty]));
        }
        Ok(())
    }

    /// Whether two atoms differ in their outermost layer, or in parts that are known to be `apart`.
    fn differ(
        &mut self,
        ty: &Type,
        [x, y]: [&Expr; 2],
        apart: &FxHashMap<Type, Expr>,
    ) -> Encoded<Formula> {
        let parts_differ = |a: &Expr, b: &Expr, ty: &Type| match apart.get(ty) {
            Some(apart) => meets(&a.join(apart), b),
            None => Formula::all([a.some(), b.some(), meets(a, b).not()]),
        };
        Ok(match &*self.content(ty)? {
            Content::Data(all) => Formula::any(all.iter().flat_map(|it| {
                let fields = it
                    .fields
                    .iter()
                    .map(|(field, ty)| parts_differ(&x.join(field), &y.join(field), ty));
                fields.chain([x.is_in(&it.atoms).and(&y.is_in(&it.atoms).not())])
            })),
            Content::Function(graph) => {
                let (parameters, result) = ty.uncurried();
                let (mut a, mut b, mut declarations) =
                    (x.join(&graph.relation), y.join(&graph.relation), Vec::new());
                for parameter in &parameters {
                    let point = Variable::new("point");
                    declarations.push(point.one_of(&self.carrier(parameter)?.used));
                    (a, b) = (point.join(&a), point.join(&b));
                }
                Formula::exists(declarations, &parts_differ(&a, &b, &result))
            }
            Content::Binary(_) => Formula::constant(false),
        })
    }
}
