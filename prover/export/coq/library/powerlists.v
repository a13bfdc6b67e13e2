Require Import Bool ZArith Lia ZifyBool Btauto Field.

(** * Powerlists. The type is computed from the level. *)

Fixpoint pl (A : Type) (n : nat) : Type := match n with O => A | S n => (pl A n * pl A n)%type end.

Definition cond {A} (c : bool) (a b : A) : A := if c then a else b.
Notation "'If' c 'then' a 'else' b" := (cond c a b) (at level 200).

Section Powerlists.
Context {A : Type}.
Definition sing (x : A) : pl A 0 := x.
Definition only (p : pl A 0) : A := p.
Definition tie {n} (p q : pl A n) : pl A (S n) := (p, q).
Definition front {n} (p : pl A (S n)) : pl A n := fst p.
Definition back {n} (p : pl A (S n)) : pl A n := snd p.
Fixpoint zip {n} : pl A n -> pl A n -> pl A (S n) :=
  match n with O => tie | S n => fun p q => tie (zip (front p) (front q)) (zip (back p) (back q)) end.
Fixpoint even_half {n} : pl A (S n) -> pl A n :=
  match n with O => front | S n => fun p => tie (even_half (front p)) (even_half (back p)) end.
Fixpoint odd_half {n} : pl A (S n) -> pl A n :=
  match n with O => back | S n => fun p => tie (odd_half (front p)) (odd_half (back p)) end.
Fixpoint fill n (x : A) : pl A n := match n with O => sing x | S n => tie (fill n x) (fill n x) end.
Fixpoint inv {n} : pl A n -> pl A n :=
  match n with O => fun p => p | S n => fun p => zip (inv (front p)) (inv (back p)) end.

(** A position is a stream of bits. *)
Fixpoint get (i : nat -> bool) {n} : pl A n -> A :=
  match n with O => only | S n => fun p => get i (if i n then back p else front p) end.
Definition leftmost (_ : nat) := false.
Definition rightmost (_ : nat) := true.
Definition first {n} (p : pl A n) := get leftmost p.
Definition last {n} (p : pl A n) := get rightmost p.

Lemma front_tie n (p q : pl A n) : front (tie p q) = p. Proof. reflexivity. Qed.
Lemma back_tie n (p q : pl A n) : back (tie p q) = q. Proof. reflexivity. Qed.
Lemma even_zip n (p q : pl A n) : even_half (zip p q) = p.
Proof. induction n; [reflexivity|]. destruct p, q. exact (f_equal2 tie (IHn _ _) (IHn _ _)). Qed.
Lemma odd_zip n (p q : pl A n) : odd_half (zip p q) = q.
Proof. induction n; [reflexivity|]. destruct p, q. exact (f_equal2 tie (IHn _ _) (IHn _ _)). Qed.
Lemma tie_halves n (p : pl A (S n)) : tie (front p) (back p) = p. Proof. destruct p. reflexivity. Qed.
Lemma zip_halves n (p : pl A (S n)) : zip (even_half p) (odd_half p) = p.
Proof. induction n; destruct p; [reflexivity|]. exact (f_equal2 tie (IHn _) (IHn _)). Qed.
Lemma as_sing (p : pl A 0) : exists x, p = sing x. Proof. exists (only p). reflexivity. Qed.
Lemma as_tie {n} (p : pl A (S n)) : exists u v, p = tie u v. Proof. eauto using eq_sym, tie_halves. Qed.
Lemma as_zip {n} (p : pl A (S n)) : exists u v, p = zip u v. Proof. eauto using eq_sym, zip_halves. Qed.
Lemma zip_parts {n} {p q u v : pl A n} : zip p q = zip u v -> p = u /\ q = v.
Proof.
  intro H. split; [apply (f_equal even_half) in H | apply (f_equal odd_half) in H];
  rewrite ?even_zip, ?odd_zip in H; exact H.
Qed.
Lemma inv_of_zip n (p q : pl A n) : inv (zip p q) = tie (inv p) (inv q).
Proof.
  induction n; [reflexivity|].
  exact (f_equal2 (@zip (S n)) (IHn (front p) (front q)) (IHn (back p) (back q))).
Qed.
Lemma first_of_zip n (p q : pl A n) : first (zip p q) = first p.
Proof. induction n; [reflexivity|]. exact (IHn _ _). Qed.
Lemma last_of_zip n (p q : pl A n) : last (zip p q) = last q.
Proof. induction n; [reflexivity|]. exact (IHn _ _). Qed.
Lemma fill_as_zip n (x : A) : fill (S n) x = zip (fill n x) (fill n x).
Proof. induction n; [reflexivity|]. exact (f_equal2 tie IHn IHn). Qed.

Lemma at_fill i n (x : A) : get i (fill n x) = x.
Proof. induction n; [reflexivity|]. simpl. destruct (i n); exact IHn. Qed.
Lemma at_cond {i n} c {p q : pl A n} {a b} : get i p = a -> get i q = b -> get i (cond c p q) = cond c a b.
Proof. destruct c; auto. Qed.
Lemma at_tie i n (p q : pl A n) : get i (tie p q) = if i n then get i q else get i p.
Proof. simpl. destruct (i n); reflexivity. Qed.
Lemma get_low n i j (p : pl A n) : (forall k, k < n -> i k = j k) -> get i p = get j p.
Proof. induction n; simpl; intro H; [reflexivity|]. rewrite (H n) by auto. auto. Qed.
Lemma same_elements {n} (p q : pl A n) : (forall i, get i p = get i q) -> p = q.
Proof.
  induction n; intro H; [exact (H leftmost)|].
  assert (E : forall b : bool, (if b then back p else front p) = (if b then back q else front q)).
  { intro b. apply IHn. intro i. specialize (H (fun k => if Nat.eqb k n then b else i k)).
    simpl in H. rewrite Nat.eqb_refl in H.
    rewrite !(get_low n (fun k => if Nat.eqb k n then b else i k) i) in H;
      [exact H | intros k L; destruct (Nat.eqb_spec k n); [lia | reflexivity] ..]. }
  destruct p, q. exact (f_equal2 tie (E false) (E true)).
Qed.
End Powerlists.

(** One line of a calculation: in the context C, a becomes b. *)
Lemma in_left {X Y} (C : X -> Y) a b {r} : a = b -> C b = r -> C a = r. Proof. congruence. Qed.
Lemma in_right {X Y} (C : X -> Y) a b {l} : a = b -> l = C b -> l = C a. Proof. congruence. Qed.
Tactic Notation "on_left" uconstr(C) uconstr(a) uconstr(b) := refine (in_left C a b _ _); cbv beta.
Tactic Notation "on_right" uconstr(C) uconstr(a) uconstr(b) := refine (in_right C a b _ _); cbv beta.

Lemma bool_cases (c : bool) : c = true \/ c = false. Proof. destruct c; auto. Qed.
Lemma pair_parts {X Y} (a b : X * Y) : a = b -> fst a = fst b /\ snd a = snd b. Proof. intros []. auto. Qed.
Lemma between {X} {a b c d : X} : a = c -> b = d -> c = d -> a = b. Proof. congruence. Qed.

Ltac halves := cbv zeta; rewrite ?front_tie, ?back_tie, ?even_zip, ?odd_zip.
Ltac case_on c := destruct c eqn:?; cbn [cond fst snd].
Ltac tuples :=
  intros;
  repeat match goal with
         | H : _ = _ :> (_ * _) |- _ => apply pair_parts in H; destruct H
         | |- _ = _ :> (_ * _) => apply injective_projections
         end;
  cbn [fst snd] in *.

(** Sorts a nest of one operator as far as its laws in the context allow. *)
Ltac law := match goal with H : _ |- _ => solve [simple apply H | symmetry; simple apply H] end.
Ltac turn a b := replace a with b by law.
Ltac before a b order := lazymatch order with (_, b) => fail | (_, a) => idtac | (?rest, _) => before a b rest end.
Ltac words op order :=
  repeat match goal with
         | |- _ => law
         | |- ?a = ?a => reflexivity
         | |- context [op ?a ?b] => first [turn (op a b) b | turn (op a b) a]
         | |- context [op (op ?a ?b) ?c] => turn (op (op a b) c) (op a (op b c))
         | |- context [op ?a (op ?a ?c)] => turn (op a (op a c)) (op (op a a) c); turn (op a a) a
         | |- context [op ?a (op ?b ?c)] =>
             before b a order; turn (op a (op b c)) (op (op a b) c); turn (op a b) (op b a)
         | |- context [op ?a ?b] => is_var b; before b a order; turn (op a b) (op b a)
         end.

(** * Operators, element by element *)
