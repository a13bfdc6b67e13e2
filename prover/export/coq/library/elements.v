
(** A proof that says what the element of t at position i is. *)
Ltac element i t :=
  lazymatch t with
$CASES  | fill ?n ?x => constr:(at_fill i n x)
  | cond ?c ?p ?q => let a := element i p in let b := element i q in constr:(at_cond c a b)
  | _ => constr:(eq_refl (get i t))
  end.
Ltac pointwise i :=
  refine (same_elements _ _ _); intro i;
  lazymatch goal with |- get _ ?l = get _ ?r =>
    let a := element i l in let b := element i r in refine (between a b _); cbv beta end.
Ltac at_position i l r H :=
  let a := element i l in let b := element i r in
  exact (between (eq_sym a) (eq_sym b) (f_equal (get i) (H : l = r))).
Ltac at_end i t := let a := element i t in exact a.

(** * Booleans and integers *)

Open Scope bool_scope.
Open Scope Z_scope.

Definition bool_less a b := negb a && b.
Definition bool_at_most a b := negb a || b.
Definition bool_greater a b := a && negb b.
Definition bool_at_least a b := a || negb b.
Definition int_differs a b := negb (a =? b).
Definition int_to_bool a := negb (a =? 0).
Definition int_shl a b := if b <? 0 then 0 else Z.shiftl a b.
Definition int_shr a b := if b <? 0 then (if a <? 0 then -1 else 0) else Z.shiftr a b.
Definition int_im (_ : Z) := 0.
Definition itself {A} (a : A) := a.

Ltac operators :=
  cbv beta delta [bool_less bool_at_most bool_greater bool_at_least int_differs int_to_bool int_im itself] in *.
Ltac Zify.zify_post_hook ::= Z.div_mod_to_equations; ZifyBool.elim_bool_cstr.
Ltac linear := operators; lia.
Lemma max_as_choice a b : Z.max a b = cond (a >=? b) a b. Proof. unfold cond. destruct (a >=? b) eqn:?; lia. Qed.
Lemma min_as_choice a b : Z.min a b = cond (a >=? b) b a. Proof. unfold cond. destruct (a >=? b) eqn:?; lia. Qed.
Ltac choices :=
  repeat match goal with
         | |- context [Z.max ?a ?b] => rewrite (max_as_choice a b)
         | |- context [Z.min ?a ?b] => rewrite (min_as_choice a b)
         end.
Lemma pow_of_multiple a c e : 0 <= c -> 0 <= e -> a ^ (c * e) = (a ^ e) ^ c.
Proof. intros. rewrite Z.mul_comm. apply Z.pow_mul_r; assumption. Qed.
Ltac multiply_out pow times :=
  repeat match goal with
         | |- context [pow ?a ?z] =>
             lazymatch isZcst z with true => idtac end;
             let k := eval compute in (Z.to_nat z) in
             let product := eval cbv [times] in (times k a) in change (pow a z) with product
         end.
Ltac bitwise :=
  apply Z.bits_inj'; intros ? ?;
  repeat (rewrite ?Z.land_spec, ?Z.lor_spec, ?Z.lxor_spec, ?Z.bits_0; rewrite ?Z.bits_m1 by assumption); btauto.

Fixpoint len (n : nat) : Z := match n with O => 1 | S n => 2 * len n end.
Fixpoint iota n : pl Z n := match n with O => sing 0 | S n => tie (iota n) (map1 (fun a => a + len n) (iota n)) end.

Ltac by_elements := let i := fresh in pointwise i.
Lemma len_positive n : 1 <= len n. Proof. induction n; cbn [len]; lia. Qed.
Lemma iota_range i n : 0 <= get i (iota n) < len n.
Proof. induction n; [change (0 <= 0 < 1); lia|]. cbn [iota len]. rewrite at_tie, get_map1. destruct (i n); lia. Qed.
Lemma iota_as_zip n :
  iota (S n) = zip (map1 (fun a => 2 * a) (iota n)) (map1 (fun a => a + 1) (map1 (fun a => 2 * a) (iota n))).
Proof.
  induction n; [reflexivity|].
  pose (u := map1 (fun a => 2 * a) (map1 (fun a => a + len n) (iota n))).
  assert (E : map1 (fun a => a + len (S n)) (iota (S n)) = zip u (map1 (fun a => a + 1) u)).
  { rewrite IHn, map1_zip. subst u. cbn [len]. apply (f_equal2 zip); by_elements; ring. }
  exact (f_equal2 tie IHn E).
Qed.
Lemma first_of_iota n : first (iota n) = 0. Proof. induction n; [reflexivity | exact IHn]. Qed.
Lemma last_of_iota n : last (iota n) = len n - 1.
Proof.
  unfold last. induction n; [reflexivity|]. cbn [iota len]. rewrite at_tie, get_map1, IHn. unfold rightmost. lia.
Qed.
Ltac bounds :=
  lazymatch goal with
  | |- context [get ?i (iota ?n)] => generalize (iota_range i n)
  | |- context [first (iota ?n)] => generalize (first_of_iota n)
  | |- context [last (iota ?n)] => generalize (last_of_iota n)
  | |- context [len ?n] => generalize (len_positive n)
  end; lia.
