// Native gnark and gnark-crypto as benchmark peers. The program answers each line of its input with one line:
//
//	make GROUP COUNT PREFIX   writes PREFIX.points and PREFIX.scalars, packed as for frumious/msm
//	msm COUNT                 sums the first COUNT of them; prints the milliseconds and the packed sum in hex
//	field WORDS OPERATION LANES ROUNDS
//	                          takes `mul` or `square` on each of LANES values, ROUNDS times; prints likewise
//	dense LENGTH              sets up Groth16 for a dense circuit of LENGTH constraints
//	prove                     proves it; prints the milliseconds
package main

import (
	"bufio"
	"fmt"
	"math/big"
	"math/rand"
	"os"
	"reflect"
	"slices"
	"time"

	"github.com/consensys/gnark-crypto/ecc"
	bls377 "github.com/consensys/gnark-crypto/ecc/bls12-377"
	bls381 "github.com/consensys/gnark-crypto/ecc/bls12-381"
	"github.com/consensys/gnark-crypto/ecc/bn254"
)

type element[S any] interface {
	*S
	SetBigInt(*big.Int) *S
}

type point[P, S any] interface {
	*P
	MultiExp([]P, []S, ecc.MultiExpConfig) (*P, error)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// pack appends every field element within a value, little-endian.
func pack(bytes []byte, value reflect.Value) []byte {
	if field, ok := value.Addr().Interface().(interface{ BigInt(*big.Int) *big.Int }); ok {
		number := field.BigInt(new(big.Int)).FillBytes(make([]byte, 8*value.Len()))
		slices.Reverse(number)
		return append(bytes, number...)
	}
	if value.Kind() == reflect.Struct {
		for i := range value.NumField() {
			bytes = pack(bytes, value.Field(i))
		}
		return bytes
	}
	for i := range value.Len() {
		bytes = pack(bytes, value.Index(i))
	}
	return bytes
}

func packed[T any](value T) []byte { return pack(nil, reflect.ValueOf(&value).Elem()) }

func prepare[P, S any, PP point[P, S], PS element[S]](generator P, multiples func(*P, []S) []P, count int, prefix string) func(int) {
	random, limit := rand.New(rand.NewSource(1)), new(big.Int).Lsh(big.NewInt(1), 320)
	scalars := make([]S, 2*count)
	for i := range scalars {
		PS(&scalars[i]).SetBigInt(new(big.Int).Rand(random, limit))
	}
	points := multiples(&generator, scalars[count:])
	must(os.WriteFile(prefix+".points", packed(points), 0o644))
	must(os.WriteFile(prefix+".scalars", packed(scalars[:count]), 0o644))
	fmt.Println("made")
	return func(count int) {
		var sum P
		start := time.Now()
		_, err := PP(&sum).MultiExp(points[:count], scalars[:count], ecc.MultiExpConfig{})
		must(err)
		fmt.Printf("%f %x\n", time.Since(start).Seconds()*1000, packed(sum))
	}
}

func main() {
	_, _, bnG1, bnG2 := bn254.Generators()
	_, _, g381, h381 := bls381.Generators()
	_, _, g377, _ := bls377.Generators()
	var msm func(int)
	var prove func()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var group, prefix, operation string
		var count, words, lanes int
		if _, err := fmt.Sscanf(lines.Text(), "field %d %s %d %d", &words, &operation, &lanes, &count); err == nil {
			field(words, operation == "square", lanes, count)
			continue
		}
		if _, err := fmt.Sscanf(lines.Text(), "msm %d", &count); err == nil {
			msm(count)
			continue
		}
		if _, err := fmt.Sscanf(lines.Text(), "dense %d", &count); err == nil {
			prove = prepareGroth16(count)
			continue
		}
		if lines.Text() == "prove" {
			prove()
			continue
		}
		_, err := fmt.Sscanf(lines.Text(), "make %s %d %q", &group, &count, &prefix)
		must(err)
		switch group {
		case "bn254/g1":
			msm = prepare(bnG1, bn254.BatchScalarMultiplicationG1, count, prefix)
		case "bn254/g2":
			msm = prepare(bnG2, bn254.BatchScalarMultiplicationG2, count, prefix)
		case "bls12-381/g1":
			msm = prepare(g381, bls381.BatchScalarMultiplicationG1, count, prefix)
		case "bls12-381/g2":
			msm = prepare(h381, bls381.BatchScalarMultiplicationG2, count, prefix)
		case "bls12-377/g1":
			msm = prepare(g377, bls377.BatchScalarMultiplicationG1, count, prefix)
		default:
			panic("no group is called " + group)
		}
	}
}
