Variable $T_equal : $T -> $T -> bool.
Hypothesis $T_equal_spec : forall a b, $T_equal a b = true <-> a = b.
Definition $T_differs a b := negb ($T_equal a b).
Ltac $T_tested a b :=
  first [change (a = b) | change (a <> b)]; rewrite <- $T_equal_spec; unfold $T_differs in *;
  destruct ($T_equal a b); cbn [negb] in *; congruence.
