Variable $T_equal : $T -> $T -> bool.
Hypothesis $T_equal_spec : forall a b, $T_equal a b = true <-> a = b.
Definition $T_differs a b := negb ($T_equal a b).
