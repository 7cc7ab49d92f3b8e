// SPDX-License-Identifier: MIT OR Apache-2.0
pragma solidity ^0.8.0;

import {Groth16Verifier} from "./Groth16Verifier.sol";

/// Records who first proved that they can factor a number.
contract Claims {
    Groth16Verifier private immutable verifier = new Groth16Verifier();
    mapping(uint256 => address) public claimantOf;

    function claim(uint256[2] calldata a, uint256[2][2] calldata b, uint256[2] calldata c, uint256 product) external {
        require(claimantOf[product] == address(0), "already claimed");
        require(verifier.verifyProof(a, b, c, [product, uint256(uint160(msg.sender))]), "invalid proof");
        claimantOf[product] = msg.sender;
    }
}
