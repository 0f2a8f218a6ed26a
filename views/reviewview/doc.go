// Package reviewview shows requests for a second person's approval, of every kind alike.
package reviewview
