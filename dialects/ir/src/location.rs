//! Where an operation came from.

use crate::handle::handle;
use crate::{Attribute, Context, Position, ffi};
use mlir_sys::*;

handle! {
    /// A place in a file, perhaps with the calls through which it was inlined.
    Location(MlirLocation), mlirLocationPrint
}

impl Context {
    pub fn unknown_location(&self) -> Location<'_> {
        Location::wrap(self, unsafe { mlirLocationUnknownGet(self.raw) })
    }

    /// `file` is the file's name as a [text](Context::text), which is worth keeping between calls.
    pub fn location<'c>(&'c self, file: Attribute<'c>, line: u32, column: u32) -> Location<'c> {
        assert!(unsafe { mlirAttributeIsAString(file.raw()) }, "a file's name is a text");
        Location::wrap(self, unsafe { ffi::hlslLocationGet(file.raw(), line, column) })
    }
}

impl<'c> Location<'c> {
    /// This place, as reached through a call.
    pub fn called_from(self, caller: Self) -> Self {
        Self::wrap(self.context, unsafe { mlirLocationCallSiteGet(self.raw(), caller.raw()) })
    }

    /// This place, with named places that belong to it, such as those of a declaration's members. Types have no
    /// locations, so this is how an error finds the member that it is about.
    pub fn with_places<'n>(self, places: impl IntoIterator<Item = (&'n str, Self)>) -> Self {
        let attribute = |place: Self| Attribute::wrap(self.context, unsafe { mlirLocationGetAttribute(place.raw()) });
        self.fused_with(self.context.dictionary(places.into_iter().map(|(name, place)| (name, attribute(place)))))
    }

    /// One of the places of [`Self::with_places`].
    pub fn place_of(self, name: &str) -> Option<Self> {
        let entry = self.unfused()?.1.entry(name)?.raw();
        unsafe { mlirAttributeIsALocation(entry).then(|| Self::wrap(self.context, mlirLocationFromAttribute(entry))) }
    }

    /// The innermost place.
    pub fn position(self) -> Option<Position> {
        let (mut file, mut line, mut column) = (ffi::string(""), 0, 0);
        unsafe { ffi::hlslLocationPosition(self.raw(), &mut file, &mut line, &mut column) }.then(|| Position {
            file: unsafe { ffi::text(file) }.to_owned(),
            line,
            column,
        })
    }

    /// The innermost place, then each call that led to it.
    pub(crate) fn call_chain(self) -> Vec<Position> {
        self.links().into_iter().filter_map(Self::position).collect()
    }

    /// The locations of the [call chain](Self::call_chain).
    pub(crate) fn links(self) -> Vec<Self> {
        let (mut chain, mut pending) = (Vec::new(), vec![self]);
        while let Some(location) = pending.pop() {
            let raw = location.raw();
            if unsafe { mlirLocationIsACallSite(raw) } {
                let ends = unsafe { [mlirLocationCallSiteGetCaller(raw), mlirLocationCallSiteGetCallee(raw)] };
                pending.extend(ends.map(|end| Self::wrap(self.context, end)));
            } else {
                chain.push(location);
            }
        }
        chain
    }
}
