% The barber shaves every other man who does not shave himself, and no other.
% Does it follow that somebody shaves the barber?

fof(custom, axiom,
    ! [X] : (X != barber => (shaves(barber, X) <=> ~ shaves(X, X)))).

fof(village, axiom, ? [X] : (X != barber & ~ shaves(X, X))).

fof(is_shaved, conjecture, ? [X] : shaves(X, barber)).
