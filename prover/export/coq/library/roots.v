(** $T_root n is the root of unity of order 2^n. *)
Variable $T_root : nat -> $T.
Hypothesis $T_root_1 : $T_root 1 = $T_of (-1).
Hypothesis $T_root_squared : forall n, $T_mul ($T_root (S n)) ($T_root (S n)) = $T_root n.

(** The powers w^0, w^1 and so on, where w is $T_root (n + k). *)
Fixpoint $T_powers (k n : nat) : pl $T n :=
  match n with
  | O => sing ($T_of 1)
  | S n => tie ($T_powers (S k) n) (map1 ($T_mul ($T_root (S k))) ($T_powers (S k) n))
  end.
Definition $T_twiddles n := $T_powers 1 n.
Definition $T_roots n := map2 $T_mul ($T_twiddles n) ($T_twiddles n).

Lemma $T_powers_squared i n : forall k, $T_mul (get i ($T_powers (S k) n)) (get i ($T_powers (S k) n)) = get i ($T_powers k n).
Proof.
  induction n; intro k; [change ($T_mul ($T_of 1) ($T_of 1) = $T_of 1); ring|].
  cbn [$T_powers]. rewrite !at_tie, !get_map1, <- (IHn (S k)), <- ($T_root_squared (S k)).
  destruct (i n); ring.
Qed.
Lemma $T_roots_as_tie n : $T_roots (S n) = tie ($T_twiddles n) (map1 $T_neg ($T_twiddles n)).
Proof.
  unfold $T_roots, $T_twiddles. apply same_elements. intro i.
  rewrite get_map2, $T_powers_squared. cbn [$T_powers].
  rewrite !at_tie, !get_map1, $T_root_1. destruct (i n); ring.
Qed.
Lemma $T_roots_0 : $T_roots 0 = sing ($T_of 1).
Proof. change ($T_mul ($T_of 1) ($T_of 1) = $T_of 1). ring. Qed.
Lemma $T_roots_1 : $T_roots 1 = tie (sing ($T_of 1)) (sing ($T_of ($CHARACTERISTIC - 1))).
Proof.
  rewrite $T_roots_as_tie. apply (f_equal (@tie $T 0 (sing ($T_of 1)))).
  let z := eval compute in ($CHARACTERISTIC - 1) in change ($T_neg ($T_of 1) = $T_of z). ring.
Qed.
Lemma $T_root_nonzero n : $T_root (S n) <> $T_zero.
Proof.
  induction n; [rewrite $T_root_1; $T_nonzero|]. intro H. apply IHn. rewrite <- $T_root_squared, H. ring.
Qed.
Lemma $T_twiddles_nonzero i n : get i ($T_twiddles n) <> $T_zero.
Proof.
  unfold $T_twiddles. generalize 1%nat. induction n; intro k; [exact ($T_number_nonzero 1 eq_refl)|].
  cbn [$T_powers]. rewrite at_tie, get_map1. destruct (i n); auto using $T_product_nonzero, $T_root_nonzero.
Qed.
