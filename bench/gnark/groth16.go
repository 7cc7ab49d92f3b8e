package main

import (
	"fmt"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/consensys/gnark/backend/groth16"
	"github.com/consensys/gnark/frontend"
	"github.com/consensys/gnark/frontend/cs/r1cs"
	"github.com/consensys/gnark/logger"
)

// dense is bench/circuits/dense.circom.
type dense struct {
	Seed   frontend.Variable
	Out    frontend.Variable `gnark:",public"`
	length int
}

func (circuit *dense) Define(api frontend.API) error {
	x := api.Mul(circuit.Seed, circuit.Seed)
	for i := 1; i < circuit.length; i++ {
		x = api.Mul(api.Add(x, i), api.Add(x, circuit.Seed))
	}
	api.AssertIsEqual(x, circuit.Out)
	return nil
}

func value[T any](value T, err error) T {
	must(err)
	return value
}

// prepareGroth16 sets up a dense circuit on BN254. Its result proves, verifies, and prints the milliseconds of the
// proof less those of solving the circuit, which gnark does within its prover.
func prepareGroth16(length int) func() {
	logger.Disable()
	system := value(frontend.Compile(ecc.BN254.ScalarField(), r1cs.NewBuilder, &dense{length: length}))
	provingKey, verifyingKey, err := groth16.Setup(system)
	must(err)
	seed := fr.NewElement(123456789)
	var x, left, right fr.Element
	x.Square(&seed)
	for i := 1; i < length; i++ {
		x.Mul(left.SetInt64(int64(i)).Add(&left, &x), right.Add(&x, &seed))
	}
	witness := value(frontend.NewWitness(&dense{Seed: seed, Out: x}, ecc.BN254.ScalarField()))
	fmt.Println("made")
	return func() {
		start := time.Now()
		value(system.Solve(witness))
		solved := time.Now()
		proof := value(groth16.Prove(system, provingKey, witness))
		proving := time.Since(solved) - solved.Sub(start)
		must(groth16.Verify(proof, verifyingKey, value(witness.Public())))
		fmt.Printf("%f\n", proving.Seconds()*1000)
	}
}
