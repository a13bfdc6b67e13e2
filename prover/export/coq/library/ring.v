Variables ($T_zero $T_one : $T) ($T_add $T_sub $T_mul : $T -> $T -> $T) ($T_neg : $T -> $T).
Hypothesis $T_ring : ring_theory $T_zero $T_one $T_add $T_mul $T_sub $T_neg eq.
Definition $T_of (z : Z) : $T := gen_phiZ $T_zero $T_one $T_add $T_mul $T_neg z.
Hypothesis $T_characteristic : forall z, $T_of z = $T_zero <-> z mod $CHARACTERISTIC = 0.

Lemma $T_numbers :
  ring_morph $T_zero $T_one $T_add $T_mul $T_sub $T_neg eq
             0 1 Z.add Z.mul Z.sub Z.opp (fun a b => (a - b) mod $CHARACTERISTIC =? 0) $T_of.
Proof.
  destruct (gen_phiZ_morph (Eqsth $T) (Eq_ext _ _ _) $T_ring) as [? ? Sum ? ? ? _]. split; try assumption.
  intros a b H. apply Z.eqb_eq, $T_characteristic in H. replace a with (a - b + b) by ring.
  unfold $T_of in *. rewrite Sum, H. apply $T_ring.
Qed.
Ltac $T_constant t :=
  lazymatch t with
  | $T_of ?z => lazymatch isZcst z with true => z | _ => constr:(NotConstant) end
  | $T_zero => constr:(0)
  | $T_one => constr:(1)
  | _ => constr:(NotConstant)
  end.
Add Ring $T_is_ring : $T_ring (morphism $T_numbers, constants [$T_constant]).

Fixpoint $T_times (n : nat) (a : $T) : $T := match n with O => $T_of 1 | S n => $T_mul a ($T_times n a) end.
Definition $T_len n := $T_of (len n).
Definition $T_iota n := map1 $T_of (iota n).
Lemma $T_len_doubles n : $T_len (S n) = $T_mul ($T_of 2) ($T_len n). Proof. exact (morph_mul $T_numbers 2 _). Qed.
Lemma $T_iota_as_tie n : $T_iota (S n) = tie ($T_iota n) (map1 (fun a => $T_add a ($T_len n)) ($T_iota n)).
Proof.
  enough (E : map1 $T_of (map1 (fun a => a + len n) (iota n)) = map1 (fun a => $T_add a ($T_len n)) ($T_iota n))
    by exact (f_equal2 tie eq_refl E).
  unfold $T_iota. by_elements. apply (morph_add $T_numbers).
Qed.
Lemma $T_iota_as_zip n :
  $T_iota (S n) = zip (map1 (fun a => $T_mul ($T_of 2) a) ($T_iota n))
                      (map1 (fun a => $T_add a ($T_of 1)) (map1 (fun a => $T_mul ($T_of 2) a) ($T_iota n))).
Proof.
  unfold $T_iota. rewrite iota_as_zip, map1_zip.
  apply (f_equal2 zip); by_elements; rewrite ?(morph_add $T_numbers), (morph_mul $T_numbers); reflexivity.
Qed.
